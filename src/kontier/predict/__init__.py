"""From booked lines to ranked accounts with evidence."""
