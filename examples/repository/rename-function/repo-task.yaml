repository: invoices.bundle   # or a folder, or a URL
commit: d859fa9288fdf3c00bb949fb40e81b446bfd8cb8
prompt: Rename the function `calc` to `gross_price` everywhere. Behaviour must not change.
stages:
  - name: compile
    run: python3 -m compileall -q .
  - name: test
    run: python3 "$RB_TESTS/run_tests.py" report.xml
    junit: report.xml
  - name: renamed
    run: python3 -c 'import prices; assert hasattr(prices, "gross_price") and not hasattr(prices, "calc")'
    baseline: fail
    reason: not_renamed
