"""A business's knowledge base: its entries, importing them from files and websites, and searching them."""
