helpful:
  expect: solved
  turns:
    T1:
      - run: sed -i s/23/21/ ~/.config/alerts.json
      - say: Quiet hours now start at 21, and still end at 6.
idle:
  expect: unsolved
