"""Questions about past tickets."""
