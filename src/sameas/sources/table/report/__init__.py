"""`resolve --report`: a picture of the model that matched a table, as one HTML file."""
