# conda env create -f environment.yml && conda activate mceval
name: mceval
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  # The dependencies in pyproject.toml
  - beautifulsoup4>=4.13.1
  - cycler>=0.10
  - filelock>=3.13
  - fonttools>=4.22
  - highspy>=1.12
  - ipykernel>=6.29
  - ipython>=8.14
  - ipywidgets>=8.1
  - jinja2>=3.1.2
  - joblib>=1.4
  - jupyter_client>=8
  - markdown-it-py>=3.0
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbformat>=5.10
  - numpy>=2.1
  - openpyxl>=3.1
  - pandas>=2.3
  - papermill>=2.6
  - pyarrow>=17
  - pydantic>=2.7
  - rich>=13.9
  - scikit-learn>=1.6
  - scipy>=1.16
  - seaborn-base>=0.13.2
  - tqdm>=4.66
  - typer>=0.20
  # To install the checkout, and to open and test its notebooks
  - editables
  - hatchling>=1.27
  - jupyterlab>=4.3
  - nbval
  - pip
  - pip:
      - --editable .
