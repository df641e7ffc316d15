"""What `train` needs besides the loop: its folder, its data, and the runs that it builds on."""
