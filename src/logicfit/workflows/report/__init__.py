"""`report`: the HTML report on a result, and its figures."""
