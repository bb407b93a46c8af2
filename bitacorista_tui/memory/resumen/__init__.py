"""What an assistant is handed back."""
