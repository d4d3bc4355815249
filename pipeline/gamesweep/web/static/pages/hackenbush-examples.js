// Points are x,height with height 0 on the ground. A line names its two points and its colour.

export const EXAMPLES = {
  House: {
    points:
      "140,0;140,210;380,0;380,210;260,370;260,510;360,470;600,0;600,190;510,330;690,330;690,490",
    lines: "0-1B,2-3R,1-3B,1-4R,3-4B,4-5G,5-6R,7-8G,8-9B,8-10R,10-11B",
  },
  "Two halves against one": {
    points: "200,0;200,200;200,400;400,0;400,200;400,400;600,0;600,200",
    lines: "0-1B,1-2R,3-4B,4-5R,6-7R",
  },
  "Three eighths": {
    points: "400,0;370,135;430,270;370,405;430,540",
    lines: "0-1B,1-2R,2-3R,3-4B",
  },
  "Nim heaps 1, 2 and 4": {
    points: "200,0;200,135;400,0;400,135;400,270;600,0;600,135;600,270;600,405;600,540",
    lines: "0-1G,2-3G,3-4G,5-6G,6-7G,7-8G,8-9G",
  },
  Flowers: {
    points: "230,0;230,170;230,340;570,0;570,280",
    lines: "0-1G,1-2G,2-2B,2-2B,2-2B,3-4G,4-4R,4-4R,4-4R,4-4R",
  },
  "Five in parallel": {
    points: "400,0;400,290;180,460;620,460",
    lines: "0-1B,0-1R,0-1G,0-1R,0-1B,1-2B,1-2R,1-3R,2-3G",
  },
};
