"""The pages of the workbench: one module per area of work."""
