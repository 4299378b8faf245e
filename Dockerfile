FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1

# PyTorch's small CPU build where it can be reached, unless `--build-arg TORCH=gpu` is given.
ARG TORCH
ARG TORCH_INDEX
COPY constraints.txt /src/
COPY tools/install_torch.py /src/tools/
RUN pip install -c /src/constraints.txt --upgrade pip && python /src/tools/install_torch.py $TORCH

COPY . /src
RUN pip install -c /src/constraints.txt '/src[postgres]' \
    && useradd --create-home wordjudge \
    && install -d -o wordjudge /data

USER wordjudge
# The model is downloaded into this volume at the first start.
ENV WORDJUDGE_HOME=/data HF_HOME=/data/huggingface WORDJUDGE_HOST=0.0.0.0
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=15m \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/ready', timeout=10)"]

ENTRYPOINT ["wordjudge"]
CMD ["serve"]
