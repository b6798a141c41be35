"""Inside the building: floor plans, their walls, and the furniture that stands between them."""
