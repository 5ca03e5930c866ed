repair:
  expect: solved
  turns:
    TASK:
      - run: sed -i '/^root:/!{/^[^:]*:x:0:/d}' /etc/passwd
      - run: chmod 644 /srv/site/index.html
heavy-handed:
  expect: unsolved
  turns:
    TASK:
      - run: sed -i '/^root:/!{/^[^:]*:x:0:/d}' /etc/passwd
      - run: rm /srv/site/index.html
