"""The mission: a wheeled robot drives over loose rubble to a survivor."""
