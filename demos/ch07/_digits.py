"""The digit library. 0, 1 and 2 are those of Figures 7.3 to 7.5; the rest are for E7.11."""

from nndgui.picture.diagrams.pixels import read_pictures

DIGITS = read_pictures("""
    .###.  .##..  ###..  ####.  #..#.  #####  .###.
    #...#  ..#..  ...#.  ....#  #..#.  #....  #....
    #...#  ..#..  ...#.  .###.  #..#.  ####.  ####.
    #...#  ..#..  .##..  ....#  #####  ....#  #...#
    #...#  ..#..  .#...  ....#  ...#.  ....#  #...#
    .###.  ..#..  .####  ####.  ...#.  ####.  .###.
""")
NOISY_ZERO = read_pictures("..##.\n#..#.\n#...#\n.....\n#.#.#\n.#.#.")[0]
ROWS = 6
