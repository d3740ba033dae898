title: Look it up
notice: The transcripts are recorded from real models. The grades are model-labelled.

deductions:
  - −1 intent-without-call
  - automatic fail

rounds:
  - name: v1
    label: SmolLM2 360M
    model: HuggingFaceTB/SmolLM2-360M-Instruct
    revision: a10cc1512eabd3dde888204e902eca88bddb4951
    settings: &settings >-
      Q8_0 weights on Ollama 0.24.0, CPU only; greedy decoding; 4,096 tokens of context; at most 320 tokens a reply
      and 4 replies with calls; four tools a task, in SmolLM2's function-calling prompt
    system_prompt: You are a helpful assistant.
    date: "2026-12-25"
    note: &note >-
      The subnet, unit, arithmetic, date, cron and version tools compute their results. The others replay stored values:
      DNS, ASN, TLS and HTTP results as observed on 2026-09-11, the documentation address blocks, and short excerpts
      of four RFCs.
  - name: v2
    label: SmolLM2 1.7B
    model: HuggingFaceTB/SmolLM2-1.7B-Instruct
    revision: 31b70e2e869a7173562077fd711b654946d38674
    settings: *settings
    system_prompt: You are a helpful assistant.
    date: "2026-12-25"
    note: *note
  - name: v3
    label: SmolLM2 1.7B, told to verify first
    model: HuggingFaceTB/SmolLM2-1.7B-Instruct
    revision: 31b70e2e869a7173562077fd711b654946d38674
    settings: *settings
    system_prompt: >-
      You are a helpful assistant. Verify first: check every fact and figure with a tool before you state it.
      Report only what the tools returned, and say what you could not check.
    date: "2026-12-25"
    note: *note
