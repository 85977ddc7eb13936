"""What `ccsetup doctor` looks for. Settings and scripts are read, and never run."""
