# Hugging Face's Open LLM Leaderboard v2, over the names of lm-eval's `leaderboard` tasks.
# Each task is scaled from chance to 100 and clipped at zero before anything is averaged.
name: open-llm-leaderboard
version: "2"
components:
  - name: ifeval
    components:
      - {benchmark: leaderboard_ifeval, metric: prompt_level_strict_acc}
      - {benchmark: leaderboard_ifeval, metric: inst_level_strict_acc}
  - name: bbh
    metric: acc_norm
    clip: true
    components:
      - {benchmark: leaderboard_bbh_boolean_expressions, chance: 1/2}
      - {benchmark: leaderboard_bbh_causal_judgement, chance: 1/2}
      - {benchmark: leaderboard_bbh_date_understanding, chance: 1/6}
      - {benchmark: leaderboard_bbh_disambiguation_qa, chance: 1/3}
      - {benchmark: leaderboard_bbh_formal_fallacies, chance: 1/2}
      - {benchmark: leaderboard_bbh_geometric_shapes, chance: 1/11}
      - {benchmark: leaderboard_bbh_hyperbaton, chance: 1/2}
      - {benchmark: leaderboard_bbh_logical_deduction_five_objects, chance: 1/5}
      - {benchmark: leaderboard_bbh_logical_deduction_seven_objects, chance: 1/7}
      - {benchmark: leaderboard_bbh_logical_deduction_three_objects, chance: 1/3}
      - {benchmark: leaderboard_bbh_movie_recommendation, chance: 1/6}
      - {benchmark: leaderboard_bbh_navigate, chance: 1/2}
      - {benchmark: leaderboard_bbh_object_counting, chance: 1/19}
      - {benchmark: leaderboard_bbh_penguins_in_a_table, chance: 1/5}
      - {benchmark: leaderboard_bbh_reasoning_about_colored_objects, chance: 1/18}
      - {benchmark: leaderboard_bbh_ruin_names, chance: 1/6}
      - {benchmark: leaderboard_bbh_salient_translation_error_detection, chance: 1/6}
      - {benchmark: leaderboard_bbh_snarks, chance: 1/2}
      - {benchmark: leaderboard_bbh_sports_understanding, chance: 1/2}
      - {benchmark: leaderboard_bbh_temporal_sequences, chance: 1/4}
      - {benchmark: leaderboard_bbh_tracking_shuffled_objects_five_objects, chance: 1/5}
      - {benchmark: leaderboard_bbh_tracking_shuffled_objects_seven_objects, chance: 1/7}
      - {benchmark: leaderboard_bbh_tracking_shuffled_objects_three_objects, chance: 1/3}
      - {benchmark: leaderboard_bbh_web_of_lies, chance: 1/2}
  - {name: math, benchmark: leaderboard_math_hard, metric: exact_match}
  - {name: gpqa, benchmark: leaderboard_gpqa, metric: acc_norm, chance: 1/4, clip: true}
  - name: musr
    metric: acc_norm
    clip: true
    components:
      - {benchmark: leaderboard_musr_murder_mysteries, chance: 1/2}
      - {benchmark: leaderboard_musr_object_placements, chance: 1/5}
      - {benchmark: leaderboard_musr_team_allocation, chance: 1/3}
  - {name: mmlu_pro, benchmark: leaderboard_mmlu_pro, metric: acc, chance: 1/10, clip: true}
