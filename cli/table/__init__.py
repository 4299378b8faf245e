"""The full-screen table. Importing this package is cheap: Textual loads only when a game opens."""
