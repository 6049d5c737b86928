"""The study of ASP against ILP and CP-SAT, after section 5 of Videla et al."""
