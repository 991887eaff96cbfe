"""CodeRacing (Russian AI Cup 2015): four armed cars race two laps of a tile track."""
