"""Themes of open answers: a code frame of words, and how one is proposed or learnt."""
