"""What lies flat over a picture: labels, legends, the close-up's gauges and a film's heading."""
