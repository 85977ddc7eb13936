"""What the policy hook needs beside matching: what happened in a turn, and running commands."""
