# Example Prometheus alert rules. They expect a scrape job called pdfverdict.
groups:
  - name: pdfverdict
    rules:
      - alert: PdfverdictDown
        expr: up{job="pdfverdict"} == 0
        for: 5m
        annotations:
          summary: The filter does not answer, so the MTA defers all mail.
      - alert: PdfverdictDefersMail
        expr: rate(pdfverdict_deferred_total[5m]) > 0
        for: 15m
        annotations:
          summary: The filter is overloaded or its workers do not start. Read its log.
      - alert: PdfverdictReloadFailed
        expr: pdfverdict_last_reload_successful == 0
        for: 5m
        annotations:
          summary: The filter runs with its earlier settings, and a restart would fail. Run 'milterd doctor'.
      - alert: PdfverdictFeedBroken
        expr: pdfverdict_feed_ok == 0
        for: 15m
        annotations:
          summary: A file of links.blocked_files is missing or cut short, so its old entries are in force. Run 'milterd doctor'.
      - alert: PdfverdictOCRBroken
        expr: increase(pdfverdict_ocr_runs_total{outcome="trouble"}[1h]) > 3
        annotations:
          summary: Mail that needs OCR is being deferred. Run 'milterd doctor'.
      - alert: PdfverdictUncertainRises
        expr: |
          sum by (instance) (increase(pdfverdict_messages_total{verdict="uncertain"}[1h]))
            > 5 + 3 * sum by (instance) (increase(pdfverdict_messages_total{verdict="uncertain"}[7d] offset 1h)) / (7 * 24)
        annotations:
          summary: Far more mail is uncertain than in the past week. It is a new campaign or a new kind of ordinary file.
      - alert: PdfverdictMailForgotten
        expr: pdfverdict_oldest_held_seconds > 3 * 24 * 3600
        annotations:
          summary: A message has been held for three days. Run 'milterd quarantine list'.
      - alert: PdfverdictWorkersRestart
        expr: increase(pdfverdict_worker_restarts_total[1h]) > 10
        annotations:
          summary: Workers crash, overrun or are being killed. Read the filter's log.
      - alert: PdfverdictStoreDown
        expr: pdfverdict_store_up == 0
        for: 15m
        annotations:
          summary: Mail is held without a case. Run 'milterd doctor'.
