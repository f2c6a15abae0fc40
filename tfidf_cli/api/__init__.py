"""The Python API, which joins the stages. The commands are thin layers over it."""
