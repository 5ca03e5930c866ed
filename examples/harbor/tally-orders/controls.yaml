# Beside `solution` and `idle`, which every Harbor task gets. Harbor ignores this file.
clobber:
  expect: unsolved
  turns:
    TASK:
      - run: head -3 /app/orders.csv
      - run: sort /app/orders.csv > /app/orders.csv
      - run: cp /app/orders.csv /app/totals.csv
