schedules:
  - { name: yearly, cron: "0 0 1 7 *", agent: riley, pack: cards, only: [goodbye], thresholds: [completion>=1] }
