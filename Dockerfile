FROM python:3.12-slim

# PyPI's torch brings CUDA, several GB of it. docs/deployment.md says how to build without.
ARG PIP_EXTRA_INDEX_URL
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[redis,s3]" \
    && useradd --create-home --uid 1000 bsee \
    && install --directory --owner bsee --mode 700 /data /files

USER bsee
ENV BSEE_HOME=/data BSEE_FILES=/files HF_HOME=/data/huggingface BSEE_LOG_TO_CONSOLE=1
EXPOSE 8000
ENTRYPOINT ["bsee"]
CMD ["serve", "--host", "0.0.0.0"]
