"""One file for each method, named after it, whose `METHOD` is its subclass of `Method`."""
