"""What the protect hook loads for a call that may write a file or change a branch."""
