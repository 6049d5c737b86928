"""`verify`: checking an outside solver's answer to an exported problem."""
