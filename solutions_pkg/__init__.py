"""The reference algorithms. Every exercise's function is exported under the exercise's name."""

from solutions_pkg.bayes import (
    bayes_posterior as bayes_posterior,
    class_likelihoods as class_likelihoods,
    decision_boundaries as decision_boundaries,
    log_joint as log_joint,
    most_probable as most_probable,
    normal_pdf as normal_pdf,
)
from solutions_pkg.calibration import reliability as reliability, temper as temper
from solutions_pkg.class_scores import precision_recall_f1 as precision_recall_f1
from solutions_pkg.class_tables import (
    likelihood as likelihood,
    match_by_class as match_by_class,
    myqda as myqda,
    priors as priors,
)
from solutions_pkg.decisions import (
    choose_actions as choose_actions,
    least_risk_actions as least_risk_actions,
    loss_threshold as loss_threshold,
    mean_loss as mean_loss,
    shift_priors as shift_priors,
    with_reject as with_reject,
)
from solutions_pkg.errors import (
    confusion_matrix as confusion_matrix,
    error_rate as error_rate,
    learning_curve as learning_curve,
)
from solutions_pkg.fisher import (
    LDAModel as LDAModel,
    fisher_directions as fisher_directions,
    fisher_ratio as fisher_ratio,
    scatter_matrices as scatter_matrices,
    two_class_direction as two_class_direction,
    whitening as whitening,
)
from solutions_pkg.gaussians import (
    covariance_matrix as covariance_matrix,
    gaussian_log_density as gaussian_log_density,
    shrink_covariance as shrink_covariance,
    whitening_matrix as whitening_matrix,
)
from solutions_pkg.held_out import (
    accuracy as accuracy,
    held_out_predictions as held_out_predictions,
)
from solutions_pkg.images import (
    centre_digit as centre_digit,
    crop_and_threshold as crop_and_threshold,
    drop_constant_pixels as drop_constant_pixels,
)
from solutions_pkg.mixture_network import (
    backpropagate as backpropagate,
    highest_mode as highest_mode,
    hit_rate as hit_rate,
    mixture_nll as mixture_nll,
    network_outputs as network_outputs,
    numerical_gradient as numerical_gradient,
    output_gradient as output_gradient,
    outputs_to_mixture as outputs_to_mixture,
    sample_each_row as sample_each_row,
)
from solutions_pkg.mixtures import (
    best_mixture as best_mixture,
    fit_mixture as fit_mixture,
    m_step as m_step,
    mixture_bic as mixture_bic,
    mixture_log_likelihood as mixture_log_likelihood,
    mixture_of_normals_pdf as mixture_of_normals_pdf,
    responsibilities as responsibilities,
    sample_mixture as sample_mixture,
)
from solutions_pkg.naive_bayes import (
    class_summaries as class_summaries,
    log_evidence as log_evidence,
    naive_bayes_posterior as naive_bayes_posterior,
    naive_bayes_predict as naive_bayes_predict,
    naive_log_likelihood as naive_log_likelihood,
)
from solutions_pkg.neighbours import (
    kde_at as kde_at,
    kde_predict as kde_predict,
    knn_predict as knn_predict,
)
from solutions_pkg.qda import (
    fit_qda as fit_qda,
    predict_qda as predict_qda,
    qda_classify as qda_classify,
)
from solutions_pkg.risk import (
    bayes_threshold as bayes_threshold,
    lda_threshold as lda_threshold,
    pooled_variance as pooled_variance,
    threshold_risk as threshold_risk,
)
from solutions_pkg.roc import roc_area as roc_area, roc_points as roc_points
from solutions_pkg.simulation import (
    draw_two_normals as draw_two_normals,
    paired_difference as paired_difference,
    risk_simulation as risk_simulation,
    rule_errors as rule_errors,
    simulate_errors as simulate_errors,
)
