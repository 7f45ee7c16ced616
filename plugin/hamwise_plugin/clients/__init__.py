"""Mail clients that hand messages to Hamwise: Thunderbird, and anything that can use a pipe."""
