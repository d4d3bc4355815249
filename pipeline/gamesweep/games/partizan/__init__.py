"""What Hackenbush, Col, Snort and Antwerp Sprouts share: searches, solutions and sweeps."""
