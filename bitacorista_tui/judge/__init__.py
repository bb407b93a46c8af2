"""Pure judgements: what a message states, how entries relate, and what a reply proposes."""
