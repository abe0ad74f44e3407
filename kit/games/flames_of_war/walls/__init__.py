"""A Desert Fort in play, in a siege or in any mission whose table has one."""
