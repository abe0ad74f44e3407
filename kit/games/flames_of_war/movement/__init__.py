"""Where a team may go and stand, the one Move, and deployment. It uses `battle`."""
