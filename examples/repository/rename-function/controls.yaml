thorough:
  expect: solved
  turns:
    TASK:
      - run: sed -i s/calc/gross_price/ prices.py invoice.py
half-done:
  expect: unsolved
  turns:
    TASK:
      - run: sed -i s/calc/gross_price/ prices.py
