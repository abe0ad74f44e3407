"""The parts that missions are made of: their set-up steps, charting and scoring. It uses `movement`."""
