"""What statements mean. `facade.Memory` is what every front end calls."""
