"""`crossval`: how well families predict data that they were not learned from."""
