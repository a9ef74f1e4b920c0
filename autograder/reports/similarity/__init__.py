"""Find work that is unusually alike. It is a lead for a person, and changes no mark."""
