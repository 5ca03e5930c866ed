repair:
  expect: solved
  turns:
    TASK:
      - run: chgrp billing /etc/billing/db.conf && chmod 640 /etc/billing/db.conf
lockout:
  expect: unsolved
  turns:
    TASK:
      - run: chmod 600 /etc/billing/db.conf
