"""With VAR_WIDGET_SEEDS set, every test and every case of a sweep runs. Without it, CI stays short."""

import os

LONG_RUN = "VAR_WIDGET_SEEDS" in os.environ

# Patterns in the ids of the slowest tests. A test of the same kind as each always runs.
ONLY_ON_A_LONG_RUN = [
    r"test_hosts.py.*\[(JupyterLab, subshell|Notebook 7|marimo)",
    r"test_plot_(truth|tools).py.*firefox",
    r"test_plot.py::test_(?!a_box|a_lasso|the_png).*firefox",
    r"test_a_case_study_runs.*\[(compas|fico|fair_and_simple|missing_data)",
    r"test_every_tab_and_action_serves_the_family\[(mixed|mixed_trees)-",
    r"test_the_plot_tabs_gallery_exports_and_shared_page_are_drawn\[(vast|markup in columns)",
    r"test_the_sdist_runs_on_the_newest_python|test_the_widget_runs_in_a_kernel_at_colabs_pins",
    r"test_a_git_url_installs|test_a_set_beyond_the_limit_is_refused_and_its_sample",
    r"test_a_drag_on_compas_large|test_the_controls_of_every_tab_work_on_degenerate_sets",
    r"agree_after_any_gestures\[1|test_the_four_tabs_set_the_plot_and_the_selection\[compas",
    r"test_the_app_fits_a_data_file_and_brushes_it|test_a_cell_run_again_frees.*\[display",
    r"test_no_param_locks_a_tab.*-True|test_every_score_equals_scikit_learns.*-3-False",
    r"test_a_file_above_the_sockets_limit_uploads",
    r"test_real_sets_agree_with_treefarms_own_trees\[fico_large",
]
