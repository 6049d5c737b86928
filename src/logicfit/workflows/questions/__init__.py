"""What `evidence` and `front` share: many optima of one problem, on one solver."""
