# The book's glossary and notation, by lesson. Each entry links to the place in that lesson where
# its term, or its phrase `at`, is first in bold, or else first said.

01_fish:
  terms:
    training set: The observations, with their classes, from which a model is fitted.
    class: One of the kinds that an observation can be, such as a species of fish.
    feature: One measurement made on every observation.
    prior: How probable a class is before anything has been measured.
    normal (Gaussian): The bell-shaped distribution that a mean and a standard deviation fix.
    likelihood: The density of a measurement in one class, used to compare the classes.
    posterior: How probable a class is, given the measurement.
    joint: A class's prior times its likelihood.
    Bayes' rule: The posterior is the joint density divided by the evidence.
    evidence: The density of a measurement over all the classes together.
    broadcasting: numpy's way of repeating a row or a column to fit a larger array.
    Bayes classifier: The rule that chooses the class with the largest posterior.
    decision regions: The sets of measurements that are given the same class.
    decision boundaries: The places where one decision region meets another.
    underflow: A number too small for the computer becomes 0.
    log joint: The logarithm of prior times likelihood, which does not underflow.
  symbols:
    - {symbol: $x$, code: x, means: an observation of one feature, at: feature}
    - {symbol: $k$, code: k, means: a class, at: prior}
    - {symbol: $K$, code: K, means: the number of classes, at: evidence}
    - {symbol: $i$, code: i, means: an observation, at: To fit the curve}
    - {symbol: $j$, means: a second class in a sum over the classes, at: Bayes' rule}
    - {symbol: "$n$, $n_k$", code: n, means: "the number of observations, in all and in class $k$", at: prior}
    - {symbol: $\pi_k$, code: prior, means: the prior of class $k$, at: prior}
    - {symbol: $\pi$, code: np.pi, means: "with no subscript, 3.14159…", at: The bare}
    - {symbol: $p(x \mid k)$, code: likelihood, means: the density of $x$ in class $k$. A small $p$ is a density, at: likelihood}
    - {symbol: $p(x)$, code: evidence, means: the density of $x$ over all classes, at: evidence}
    - {symbol: $P(k \mid x)$, code: posterior, means: the probability of class $k$ given $x$. A capital $P$ is a probability, at: posterior}
    - {symbol: $\mu_k$, code: mus, means: the mean of class $k$, at: normal}
    - {symbol: "$\\sigma_k$, $\\sigma_k^2$", code: "sigmas, variances", means: the standard deviation and the variance of class $k$, at: normal}

02_activity:
  terms:
    data frame: A pandas table with named columns.
    quadratic discriminant analysis (QDA): The Bayes classifier with a normal density for each class, each with its own covariance.
    baseline: A rule that takes no skill, such as always naming the commonest class.
    training accuracy: The share of right labels on the rows that the model was fitted to.
    covariance: How far two features are above or below their means together.
    covariance matrix: The table of the covariances of all pairs of features, with the variances on its diagonal.
    correlation: A covariance divided by the two standard deviations. It lies between −1 and 1.
    transpose: The matrix whose rows are another's columns.
    Mahalanobis distance: The distance from a mean, counted in the standard deviations of the cloud in that direction.
    multivariate normal: The normal distribution of several features, fixed by a mean vector and a covariance matrix.
    determinant: A number that grows with the volume of the cloud that a covariance matrix describes.
    Cholesky factor: The triangular matrix that is to a covariance matrix what a standard deviation is to a variance.
    hold out: To keep rows out of training, so that they make a fair test.
    overfitting: Fitting the accidents of a sample, so that new rows go worse than the training rows.
    cross-validation: Holding out each part of the rows in turn, so that all are tested.
    folds: The parts into which cross-validation deals the rows.
    singular: Of a matrix, having no inverse, because the cloud is flat in some direction.
    shrinkage: Pulling an estimated covariance towards a simpler one.
    leaks: A test leaks when it lets through information that real use will lack.
  symbols:
    - {symbol: $s_k$, code: scores, means: "the score of class $k$: its log joint, perhaps less a term that all classes share", at: scores}
    - {symbol: '$\mathbf{x}$', code: "X[i]", means: an observation of several features, at: is now a vector}
    - {symbol: $d$, code: d, means: the number of features, at: is now a vector}
    - {symbol: $\boldsymbol\mu$, code: means, means: a mean vector, at: mean vector}
    - {symbol: $j$, code: j, means: a feature, at: covariance}
    - {symbol: $l$, means: a second feature, at: covariance}
    - {symbol: $\Sigma$, code: cov, means: a covariance matrix, at: covariance matrix}
    - {symbol: $A^\top$, code: A.T, means: the transpose of any matrix $A$, at: transpose}
    - {symbol: "$z$, $\\mathbf{z}$", code: z, means: "a deviation from the mean, in standard deviations", at: Mahalanobis distance}
    - {symbol: $D$, means: the Mahalanobis distance, at: Mahalanobis distance}
    - {symbol: "$N(\\mu, \\sigma^2)$", means: "the normal distribution, whose density is $N(x \\mid \\mu, \\sigma^2)$", at: multivariate normal}
    - {symbol: $L$, code: L, means: the Cholesky factor of a covariance matrix, at: Cholesky factor}
    - {symbol: $\alpha$, code: shrinkage, means: "how far a covariance is pulled towards a simpler one, from 0 to 1", at: shrinkage}

03_naive_bayes:
  terms:
    naive Bayes: The Bayes classifier that takes the features to be independent within each class.
    log-sum-exp: A way to find the logarithm of a sum from the logarithms of its terms, with no underflow.
    softmax: Turns scores into probabilities, by dividing their exponentials by the total.
    overconfident: Right less often than the posteriors claim.
    error rate: The share of predictions that are wrong.
    confusion matrix: Counts with a row for each true class and a column for each predicted one.
    training error: The error rate on rows that the model has seen.
    test error: The error rate on rows that the model has not seen.
    learning curve: Training and test error against the size of the training set.
  symbols:
    - {symbol: $m$, means: the largest of a row's scores, at: In general}
    - {symbol: $e^a$, code: np.exp(a), means: the exponential of $a$, at: The way out}

04_bayes_risk:
  terms:
    rule: Any function from an observation to a label.
    risk: The exact probability that a rule gets a new observation wrong or, with a loss matrix, its expected loss.
    threshold: The value at which a decision changes.
    Bayes risk: The least risk that any rule can have.
    plug-in rule: Bayes' rule with estimates in place of the true priors and densities.
    kernel density estimate (KDE): A density made by averaging a small bump on each observation.
    bandwidth: The width of a kernel density estimate's bumps.
    $k$-nearest neighbours (kNN): The rule in which the $k$ closest training points vote.
    Euclidean distance: The straight-line distance between two rows.
    linear discriminant analysis (LDA): The plug-in rule with normal classes that share one covariance.
    pooled variance: One variance for all classes, with each point measured from its own class's mean.
    prior shift: The classes look as they did in training, but their shares have changed.
    standard error: How far an estimate typically falls from the truth.
    paired differences: The differences between two rules' errors on the same test sets.
    method: What turns a training set into a rule.
  symbols:
    - {symbol: $R$, code: risk, means: a rule's risk, at: risk}
    - {symbol: $R^*$, means: "the Bayes risk, the least possible", at: Bayes risk}
    - {symbol: $t$, code: t, means: a threshold, at: threshold}
    - {symbol: $h$, code: bandwidth, means: a kernel's bandwidth, at: bandwidth}
    - {symbol: $\hat p(x)$, means: an estimate of a density, at: kernel density estimate}
    - {symbol: $k$, code: k, means: the number of neighbours that vote, at: $k$-nearest neighbours}
    - {symbol: "$\\mathbf{a}$, $\\mathbf{b}$", means: any two rows, at: Euclidean distance}
    - {symbol: "$a_i$, $b_i$", means: two rules' errors on test set $i$, at: paired differences}
    - {symbol: $m$, means: the number of test sets, at: paired differences}
    - {symbol: $s$, means: the standard deviation of the paired differences, at: paired differences}

05_fisher:
  terms:
    projection: The weighted sum of an observation's features, its shadow on a line.
    direction: The weights of a projection.
    scatter: A sum of squared deviations.
    Fisher ratio: The scatter between the classes over the scatter within them, along one direction.
    outer product: A column times a row, which makes a matrix.
    eigenvector: A direction that a matrix stretches without turning.
    eigenvalue: The factor by which a matrix stretches an eigenvector.
    rank: The number of directions in which a cloud is not flat.
    whitening: A change of features that makes the scatter 1 in every direction.
    preprocessing: Changing the data before the model sees it.
    precision: Of the observations given a label, the share that truly have it.
    recall: Of the observations that truly have a label, the share that are given it.
    F1 score: A mean of precision and recall that is high only when both are.
  symbols:
    - {symbol: $y$, code: y, means: "an observation's true label", at: Throughout the lesson}
    - {symbol: '$\mathbf{w}$', code: w, means: a direction to project on, at: direction}
    - {symbol: $W$, code: W, means: several directions as the columns of a matrix, at: best first}
    - {symbol: $z$, code: Z, means: a projected observation, at: projection}
    - {symbol: "$m_k$, $m$", means: "the mean of the projections, in class $k$ and in all", at: Fisher ratio}
    - {symbol: $J$, code: fisher_ratio, means: the Fisher ratio of a direction, at: Fisher ratio}
    - {symbol: "$S_W$, $S_B$", code: "Sw, Sb", means: the within-class and between-class scatter matrices, at: within-class}
    - {symbol: '$\mathbf{v}$', code: vectors, means: an eigenvector, at: eigenvector}
    - {symbol: $\lambda$, code: values, means: an eigenvalue, at: eigenvalue}
    - {symbol: $T$, code: T, means: the matrix that whitens, at: identity matrix}
    - {symbol: $I$, means: the identity matrix, at: identity matrix}
    - {symbol: $c_j$, means: the factor that removes the units of feature $j$, at: Remove the units}
    - {symbol: $\bar s$, means: the mean of the diagonal of $S_W$, at: shrinkage}

06_mixtures:
  terms:
    mixture: A density that is a weighted sum of simpler ones.
    component: One of the densities in a mixture.
    weight: A component's share of a mixture.
    categorical: The distribution of a choice among $K$ things.
    latent: Part of the model, but not of the data.
    log-likelihood: The logarithm of the density that a model gives to a whole data set.
    maximum likelihood: Choosing the parameters that make the log-likelihood largest.
    EM algorithm (EM): Fits a mixture by sharing out the observations and refitting the components, in turn.
    responsibility: The posterior probability that an observation came from a component.
    local optimum: A fit that no small change improves, though a better one exists.
    collapse: A component narrows onto one observation, and the likelihood grows without limit.
    Bayesian information criterion (BIC): The misfit of a model plus a price for each parameter. Lower is better.
  symbols:
    - {symbol: $k$, code: k, means: a component, at: component}
    - {symbol: $K$, code: K, means: the number of components, at: mixture}
    - {symbol: $\pi_k$, code: pis, means: the weight of component $k$, at: weight}
    - {symbol: $\ell$, code: log_likelihood, means: the log-likelihood of a data set, at: log-likelihood}
    - {symbol: "$a_{ik}$", means: the log joint of observation $i$ and component $k$, at: maximum likelihood}
    - {symbol: "$r_{ik}$", code: resp, means: the responsibility of component $k$ for observation $i$, at: responsibility}
    - {symbol: $B$, means: "a lower bound on the log-likelihood, in the proof that EM climbs", at: comes with a guarantee}
    - {symbol: $m$, means: the number of a model's free parameters, at: Bayesian information criterion}

07_decisions:
  terms:
    action: What is done about an observation.
    loss matrix: The cost of each action for each true class.
    log odds: The logarithm of a probability over its opposite.
    true positive rate: The share of class 1 that is flagged.
    false positive rate: The share of class 0 that is flagged.
    ROC curve (ROC): The true positive rate against the false positive rate, over all thresholds.
    area under the curve (AUC): The probability that a member of class 1 scores above one of class 0.
    reject option: An action that declines to answer, at a fixed cost.
    confidence: An observation's largest posterior.
    calibrated: Right as often as the confidence claims.
    reliability diagram: The share right against the confidence claimed.
    temperature: A number that divides the scores, to flatten or sharpen the posteriors.
  symbols:
    - {symbol: "$a$, $A$", code: actions, means: an action and the number of actions, at: action}
    - {symbol: "$L_{ka}$", code: loss, means: the loss of action $a$ when the true class is $k$, at: loss matrix}
    - {symbol: "$R(a \\mid \\mathbf{x})$", means: the expected loss of an action, at: risk}
    - {symbol: $q$, means: the posterior of one class, at: threshold}
    - {symbol: "$\\pi'_k$", code: new_prior, means: a new prior, at: with the new priors}
    - {symbol: $T$, code: temperature, means: the temperature, at: temperature}

08_mixture_density:
  terms:
    inverse problem: Going back from an effect to its cause.
    regression: Predicting a number, in place of a class.
    least squares: Choosing the curve with the smallest sum of squared errors.
    hidden unit: One smooth step inside a neural network.
    neural network: A curve made by adding adjustable steps.
    mixture density network: A neural network whose outputs are the numbers of a mixture.
    negative log-likelihood: The log-likelihood with its sign changed, so that lower is better.
    gradient: The slopes of a function along each of its parameters.
    central difference: A slope found by nudging a parameter both ways.
    backpropagation: Passing slopes back through a network's layers by the chain rule.
    penalty: A term that makes large parameters costly.
    mode: A peak of a density.
  symbols:
    - {symbol: $y$, code: y, means: "the number to predict, here an angle", at: regression}
    - {symbol: $f$, code: f, means: any function or curve, at: least squares}
    - {symbol: $v$, means: any one guess at $y$, at: Which single number}
    - {symbol: $h_j$, code: hidden, means: the value of hidden unit $j$, at: hidden unit}
    - {symbol: $H$, code: H, means: the number of hidden units, at: neural network}
    - {symbol: $j$, means: a hidden unit, at: hidden unit}
    - {symbol: $u_j$, code: u, means: a hidden unit's steepness, at: hidden unit}
    - {symbol: $c_j$, code: c, means: a hidden unit's shift, at: hidden unit}
    - {symbol: "$W_{jl}$", code: W, means: the height of hidden unit $j$ in output $l$, at: parameters}
    - {symbol: $b_l$, code: b, means: the constant in output $l$, at: parameters}
    - {symbol: $l$, means: one of a network's outputs, at: curves at once}
    - {symbol: $m$, means: the number of a network's outputs, at: curves at once}
    - {symbol: "$o_{il}$", code: outputs, means: output $l$ for observation $i$, at: curves at once}
    - {symbol: $a_k$, means: the output that becomes a component's weight, at: read them like this}
    - {symbol: $s_k$, means: the logarithm of a component's standard deviation, at: read them like this}
    - {symbol: $E$, code: mixture_nll, means: the mean negative log-likelihood, at: negative log-likelihood}
    - {symbol: $\theta$, code: theta, means: all the parameters in one vector, at: one long vector}
    - {symbol: $\varepsilon$, code: step, means: the size of a nudge, at: central difference}
    - {symbol: $t_k$, means: the log joint of component $k$, at: Call its log joints}
    - {symbol: "$G_{il}$", code: G, means: the slope of $E$ along an output, at: Call that array}
    - {symbol: "$D_{ij}$", means: the slope of $E$ along a hidden unit's input, at: One layer further back}
