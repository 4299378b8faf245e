FROM python:3.11-slim

# The CPU build is a fraction of the size of the default one.
COPY constraints.txt /src/
RUN pip install --no-cache-dir -c /src/constraints.txt --no-deps torch torchvision \
    --index-url https://download.pytorch.org/whl/cpu

COPY . /src
RUN pip install --no-cache-dir -c /src/constraints.txt '/src[postgres]' \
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
