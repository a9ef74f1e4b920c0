name: bayeslab-student
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.12
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.10
  - nbval>=0.11
  - numpy>=2.0
  - pandas>=2.2
  - pooch>=1.8
  - requests>=2.31
  - scipy>=1.13
  - tqdm>=4.66
