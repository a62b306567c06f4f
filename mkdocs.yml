site_name: chimap
site_description: Correspondence analysis of surveys, from the exported file to maps that can be trusted
theme:
  name: readthedocs
  highlightjs: false
strict: true
validation:
  omitted_files: warn
  anchors: warn
nav:
  - Tutorial: index.md
  - Which method: choosing.md
  - Using chimap:
      - In the browser: app.md
      - Command line: command-line.md
      - Reading a survey: reading.md
      - Roles and short names: roles.md
      - The codebook: codebook.md
      - The plan: plan.md
      - Brand maps: brands.md
      - Open answers: text.md
      - Themes: themes.md
      - Maps: maps.md
      - Geometric data analysis: geometry.md
      - Is the map real?: uncertainty.md
      - Segments: segments.md
      - Clusters: clusters.md
      - Waves: waves.md
      - The report: report.md
      - The table book: tables.md
      - Saving the data: saving-data.md
      - Slides: slides.md
      - Figures for print: figures.md
      - The report's language: languages.md
  - Methods:
      - CA: methods/ca.md
      - MCA: methods/mca.md
      - JCA: methods/jca.md
      - Imposed margin: methods/imposed-margin.md
      - Multiple-response CA: methods/multi-response.md
      - CA-GALT: methods/ca-galt.md
      - MFA-GALT: methods/mfa-galt.md
      - PCA: methods/pca.md
      - FAMD: methods/famd.md
      - MFA: methods/mfa.md
      - Doubling, recodings and imputation: methods/recoding.md
  - Reference:
      - Python API: api.md
      - study.toml and results.json: files.md
      - Speed and scale: speed.md
      - Coming from R or prince: migrating.md
