# In a clone: conda env create -f environment.yml, then conda activate bayeslab.
name: bayeslab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.12
  - filelock>=3.15
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - jupytext>=1.16
  - markdown-it-py>=3
  - matplotlib-base>=3.10
  - mdit-py-plugins>=0.4
  - nbgrader>=0.9.5,<0.10
  - nbval>=0.11
  - nh3>=0.3
  - numpy>=2.0
  - pandas>=2.2
  - pooch>=1.8
  - psutil>=6
  - pygments>=2.18
  - rapidfuzz>=3
  - requests>=2.31
  - rich>=13
  - scipy>=1.13
  - tqdm>=4.66
  - typer>=0.15
  - pip
  # bayeslab itself, with the few small pure-Python packages that conda-forge lacks.
  - pip:
      - -e .
