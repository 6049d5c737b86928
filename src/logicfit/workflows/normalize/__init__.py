"""`normalize`: from raw measurements to values between 0 and 1."""
